/* The kernels of kernels.py in C.  Usage: twins KERNEL A_FILE B_FILE OUT_LENGTH ROUNDS
   Prints the kernel's result and the seconds that it alone took. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNEL(name) \
    __attribute__((noinline)) int64_t name(int32_t *a, int64_t na, int32_t *b, int64_t nb, \
                                           int32_t *out, int64_t nout, int64_t rounds)
/* Keeps the compiler from doing one round and multiplying. */
#define EACH_ROUND for (int64_t round = 0; round < rounds; round++, ({ __asm__ volatile("" ::: "memory"); }))

KERNEL(merge) {
    int64_t size = 0;
    EACH_ROUND {
        int64_t i = 0, j = 0;
        size = 0;
        while (i < na && j < nb) {
            int32_t x = a[i], y = b[j];
            if (x < y) i++;
            else if (x > y) j++;
            else { out[size++] = x; i++; j++; }
        }
    }
    return size;
}

KERNEL(search) {
    int64_t total = 0;
    EACH_ROUND for (int64_t k = 0; k < nb; k++) {
        int32_t key = b[k];
        int64_t low = 0, high = na;
        while (low < high) {
            int64_t middle = (low + high) >> 1;
            if (a[middle] < key) low = middle + 1;
            else high = middle;
        }
        total += low;
    }
    return total;
}

KERNEL(hashing) {
    int64_t mask = nout - 1, probes = 0;
    EACH_ROUND for (int64_t k = 0; k < nb; k++) {
        int64_t key = b[k], slot = (key * 2654435761 >> 11) & mask;
        while (out[slot] != 0 && out[slot] != key) { slot = (slot + 1) & mask; probes++; }
        out[slot] = key;
    }
    return probes;
}

KERNEL(chase) {
    int64_t at = 0;
    for (int64_t k = 0; k < rounds * na - 1; k++) at = a[at];
    return at;
}

KERNEL(gather) {
    int64_t total = 0;
    EACH_ROUND for (int64_t k = 0; k < nb; k++) total += a[b[k]];
    return total;
}

KERNEL(scatter) {
    EACH_ROUND for (int64_t k = 0; k < nb; k++) out[b[k]]++;
    return out[0];
}

KERNEL(scan) {
    int64_t total = 0;
    EACH_ROUND for (int64_t i = 0; i < na; i++) { total += a[i]; out[i] = total; }
    return total;
}

static void quicksort(int32_t *values, int64_t low, int64_t high) {
    if (low >= high) return;
    int32_t pivot = values[(low + high) >> 1];
    int64_t i = low, j = high;
    while (i <= j) {
        while (values[i] < pivot) i++;
        while (values[j] > pivot) j--;
        if (i <= j) { int32_t swap = values[i]; values[i++] = values[j]; values[j--] = swap; }
    }
    quicksort(values, low, j);
    quicksort(values, i, high);
}

KERNEL(sort) {
    EACH_ROUND {
        for (int64_t i = 0; i < na; i++) out[i] = a[i];
        quicksort(out, 0, nout - 1);
    }
    return out[nout / 3];
}

static int32_t *read_array(const char *path, int64_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file) { perror(path); exit(2); }
    fseek(file, 0, SEEK_END);
    *length = ftell(file) / 4;
    rewind(file);
    int32_t *values = aligned_alloc(64, *length * 4 + 64);
    if (fread(values, 4, *length, file) != (size_t)*length) { perror(path); exit(2); }
    return values;
}

#define ENTRY(name) {#name, name}
static const struct { const char *name; __typeof__(merge) *function; } KERNELS[] = {
    ENTRY(merge), ENTRY(search), ENTRY(hashing), ENTRY(chase), ENTRY(gather), ENTRY(scatter), ENTRY(scan), ENTRY(sort),
};

int main(int count, char **words) {
    if (count != 6) return 2;
    int64_t na, nb, nout = atoll(words[4]);
    int32_t *a = read_array(words[2], &na), *b = read_array(words[3], &nb), *out = aligned_alloc(64, nout * 4);
    memset(out, 0, nout * 4);
    static volatile char ballast[1 << 20]; /* so that the kernel starts with a cold L1, as in costsim */
    for (size_t k = 0; k < sizeof ballast; k += 32) ballast[k] = 1;
    for (size_t k = 0; k < sizeof KERNELS / sizeof *KERNELS; k++) {
        if (strcmp(KERNELS[k].name, words[1])) continue;
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        int64_t result = KERNELS[k].function(a, na, b, nb, out, nout, atoll(words[5]));
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%lld %.6f\n", (long long)result, end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9);
        return 0;
    }
    return 2;
}
