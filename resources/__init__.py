"""Files that ship with ScreenAtlas: the model, fonts, icon templates and the sample."""
