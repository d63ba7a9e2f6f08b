"""The Celery workers, in the web process or in their own."""
