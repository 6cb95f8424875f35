"""The store: schema, migrations, the one write path, undo, import and export."""
