"""What an agent can look up: skills, projects and knowledge."""
