# A worker looks once, as it starts, for the search attributes, so new ones must show at once.
system.forceSearchAttributesCacheRefreshOnRead:
  - value: true
# A run's model call then stays on the worker that holds its conversation.
system.enableActivityEagerExecution:
  - value: true
