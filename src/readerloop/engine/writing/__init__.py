"""From a plan to a chapter: one prompt, one draft from a chat model, its checks, and its place."""
