"""Pages and htmx requests. They only translate between HTTP and the services."""
