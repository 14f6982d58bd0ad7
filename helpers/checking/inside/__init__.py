"""What runs in the worker process. Each module that is called has a `prepare()`."""
