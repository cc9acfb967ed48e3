"""Many runs on one network: time limits, resuming, local processes or a Dask cluster."""
