const mount = document.getElementById("api-docs");

// With no validator, the page asks nothing of any other host.
SwaggerUIBundle({ domNode: mount, url: mount.dataset.schema, deepLinking: true, validatorUrl: null });
