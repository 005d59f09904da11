import type { Client } from '@temporalio/client';
import type { Catalog } from '../catalog.js';
import type { ToolHost } from '../tools/host.js';
import type { Gates } from './attempt.js';
import type { Prices } from './describe.js';
import type { BedrockClients } from './model.js';
import type { RunCache } from './run-cache.js';

/** What one worker's activities share. */
export interface Services {
  catalog: Catalog;
  client: Client;
  taskQueue: string;
  gates: Gates;
  tools: ToolHost;
  runs: RunCache;
  bedrock: BedrockClients;
  prices?: Prices;
  /** The namespace has Curfew's search attributes. */
  searchable: boolean;
  webhook?: string;
}
