extends: athlon64
description: The Athlon 64 of InstLatx64's AuthenticAMD0020FF0_K8_Venice
