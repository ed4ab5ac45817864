"""The Judge page: health, benchmarks, bias and comparison."""
