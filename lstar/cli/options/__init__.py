"""The options of each command. Nothing here imports NumPy, so that help is quick."""
