"""The Studies workspace, for whoever leads a validation study."""
