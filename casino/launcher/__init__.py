"""Starting and stopping the servers that a casino runs on."""
