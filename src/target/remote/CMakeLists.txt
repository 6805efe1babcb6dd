target_sources(checker_target PRIVATE client.c mailbox.c server.c)
