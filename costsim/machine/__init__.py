"""Machine models: YAML files, validated and resolved."""
