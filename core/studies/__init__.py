"""Rating studies: design, assignment, access, storage and export."""
