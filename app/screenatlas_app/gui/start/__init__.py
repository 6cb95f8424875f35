"""The start page, and the dialogs that bring screenshots in."""
