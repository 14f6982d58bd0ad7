"""The picture of a trace: one scene, drawn live in the browser and as a still."""
