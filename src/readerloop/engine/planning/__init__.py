"""From a reader's state to one plan, held to the canon, and its brief for a writer."""
