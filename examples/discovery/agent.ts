/** Product discovery: find a product, check that it speaks the buyer's protocol, and ask for a quote once a person agrees. */
import { defineAgent, defineTool, ToolError } from 'curfew';
import { z } from 'zod';

const CATALOGUE = [
  { sku: 'TS-100', name: 'Temperature sensor, indoor', protocols: ['Zigbee'], unitUsd: 18 },
  { sku: 'TS-200', name: 'Temperature sensor, industrial', protocols: ['Modbus', 'BACnet'], unitUsd: 64 },
  { sku: 'FM-310', name: 'Flow meter', protocols: ['Modbus'], unitUsd: 210 },
];

function product(sku: string): (typeof CATALOGUE)[number] {
  const found = CATALOGUE.find((each) => each.sku === sku);
  if (!found) throw new ToolError(`There is no product ${sku}.`);
  return found;
}

const searchCatalogue = defineTool({
  name: 'search_catalogue',
  description: 'Find products whose name holds any of the words.',
  input: z.object({ query: z.string() }),
  effect: 'read',
  // Only the result counts as news, so rewording a search is no progress.
  novelty: 'result',
  run({ query }) {
    const words = query.toLowerCase().match(/\w{3,}/g) ?? [];
    const hits = CATALOGUE.filter(({ name }) => words.some((word) => name.toLowerCase().includes(word)));
    return hits.map(({ sku, name }) => ({ sku, name }));
  },
});

const getProduct = defineTool({
  name: 'get_product',
  description: "Read a product's record.",
  input: z.object({ sku: z.string() }),
  effect: 'read',
  run({ sku }) {
    const { name, unitUsd } = product(sku);
    return { sku, name, unitUsd };
  },
});

const checkProtocol = defineTool({
  name: 'check_protocol',
  description: 'Say whether a product speaks a protocol.',
  input: z.object({ sku: z.string(), protocol: z.string() }),
  effect: 'read',
  run: ({ sku, protocol }) => ({
    supported: product(sku).protocols.some((each) => each.toLowerCase() === protocol.toLowerCase()),
  }),
});

const requestQuote = defineTool({
  name: 'request_quote',
  description: 'Ask the supplier for a quote. A person must agree first.',
  input: z.object({ sku: z.string(), quantity: z.int().positive() }),
  approval: true,
  // A real one would send the key to the supplier, who then takes a second attempt for the first.
  idempotent: true,
  run: ({ sku, quantity }, { idempotencyKey }) => ({
    reference: idempotencyKey,
    totalUsd: product(sku).unitUsd * quantity,
  }),
});

export const discovery = defineAgent({
  name: 'discovery',
  model: 'us.amazon.nova-pro-v1:0',
  instructions:
    'Find one product that meets the need. Read its record and check its protocol before you ask for a quote. ' +
    'If there is none, or the quote is rejected, finish with nulls.',
  input: z.object({ need: z.string(), protocol: z.string(), quantity: z.int().positive() }),
  tools: [searchCatalogue, getProduct, checkProtocol, requestQuote],
  output: z.object({ sku: z.string().nullable(), totalUsd: z.number().nullable() }),
  limits: { steps: 8, repeats: 2, quotas: { request_quote: 1 } },
});

export default [discovery];
