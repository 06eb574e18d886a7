"""The Gradio app: one file a tab, and the parts that they share. No retrieval logic."""
