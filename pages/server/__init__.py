"""What the server answers outside Streamlit's pages."""
