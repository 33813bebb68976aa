"""Messages -> Slack, e-mail and a JSON webhook. A channel's library loads on its first message."""
