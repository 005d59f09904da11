/** The invoice agents, as an agents file like any user's. Their tools depend on each night's settings. */
import { type AgentFamily, allTools, type Exclusive, parseOrRefuse } from '../application/index.js';
import { type Agent, InputError, type Json } from '../index.js';
import { READER_AGENT, readerAgent, reconcileAgent } from './agent.js';
import { RECONCILE_AGENT } from './night-contract.js';
import {
  locationsIn,
  type NightInput,
  nightSchema,
  type ReconcileOptions,
  type Settings,
  settingsIn,
  settingsSchema,
  sourceOf,
} from './settings.js';
import { realSource } from './sources/invoices.js';

const readerSchema = settingsSchema.pick({ invoices: true, model: true, baseModel: true, reader: true, policy: true });
const ANYWHERE = {
  ...settingsSchema.parse({ invoices: '.', orders: '.', records: 'dynamodb://records' }),
  trusted: [],
};

function toolsOf(agent: Agent): string[] {
  return allTools(agent).map((tool) => tool.name);
}

/** One source has one night at a time. At another endpoint, the same names stand for other places. */
function oneNightOn({ invoices, records }: Settings): Exclusive {
  const endpoints = ['', '_S3', '_DYNAMODB'].map((service) => process.env[`AWS_ENDPOINT_URL${service}`] ?? '');
  return { key: [sourceOf(invoices), records, ...endpoints], what: invoices };
}

export default function invoiceAgents({ night = {}, reports, sandbox }: ReconcileOptions = {}): AgentFamily[] {
  // Whoever may start a night may name other places, but may not have the portal's token sent there, or a module loaded.
  const trusted = locationsIn(night);

  function keptInside<Places extends Pick<NightInput, 'invoices' | 'records'>>(settings: Places): Places {
    const stranger = (['invoices', 'records'] as const).find((key) => (settings[key] ?? night[key]) !== night[key]);
    if (!sandbox || !stranger) return settings;
    throw new InputError(
      `${stranger}: this worker serves only the sandbox. For your own invoices, run \`curfew worker\`.`,
    );
  }

  const reconcile: AgentFamily = {
    name: RECONCILE_AGENT,
    tools: toolsOf(reconcileAgent(ANYWHERE)),
    configure: (settings = settingsIn(night) as Json) =>
      reconcileAgent({ ...keptInside(parseOrRefuse(settingsSchema, settings)), trusted }, reports),
    async planBatch(overrides) {
      const given = keptInside(parseOrRefuse(nightSchema, { ...night, ...overrides }));
      const { concurrency, limits, batchLimits, ...rest } = given;
      const settings = { ...rest, invoices: await realSource(given.invoices) };
      return {
        settings: settings as Json,
        concurrency,
        limits: { ...night.limits, ...limits },
        batchLimits: { ...night.batchLimits, ...batchLimits },
        exclusive: oneNightOn(settings),
      };
    },
  };
  const reader: AgentFamily = {
    name: READER_AGENT,
    tools: toolsOf(readerAgent(ANYWHERE)),
    configure: (settings) => readerAgent(keptInside(parseOrRefuse(readerSchema, settings, 'settings'))),
  };
  return [reconcile, reader];
}
