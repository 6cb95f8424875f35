"""Working as a team with no server: handing off part of a project, and merging what comes back."""
