import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refusalOf } from '../../src/sandbox/model/rules.js';

const NOVA = 'us.amazon.nova-pro-v1:0';
const CLAUDE = 'global.anthropic.claude-sonnet-4-6';
const RECORDINGS = '../shared/converse-recordings.jsonl';

const text = { text: 'hello' };
const point = { cachePoint: { type: 'default' } };
const user = (...content: any[]) => ({ role: 'user', content });
const assistant = (...content: any[]) => ({ role: 'assistant', content });
const use = (toolUseId = 'a', name = 'look') => ({ toolUse: { toolUseId, name, input: {} } });
const result = (more = {}) => ({ toolResult: { toolUseId: 'a', content: [text], ...more } });
const pdf = (name = 'scan', bytes = 'AAAA') => ({ document: { name, format: 'pdf', source: { bytes } } });
const image = (bytes = 'AAAA') => ({ image: { format: 'png', source: { bytes } } });
const spec = (json = {}, more = {}) => ({
  toolSpec: { name: 'look', inputSchema: { json: { type: 'object', ...json } }, ...more },
});
const tools = (...tools: any[]) => ({ toolConfig: { tools } });
const says = (...content: any[]) => ({ messages: [user(...content)] });
const answers = (...content: any[]) => ({ messages: [user(text), assistant(use()), user(...content)] });
const sound = { ...answers(result(), text, point), ...tools(spec()), system: [text, point] };
const widePng = Buffer.from('89504e470d0a1a0a0000000d494844520000200000000001', 'hex').toString('base64');

test.each([NOVA, CLAUDE])('%s takes a sound request', (modelId) => {
  expect(refusalOf(modelId, sound)).toBeUndefined();
  expect(refusalOf(modelId, { ...sound, ...says(pdf(), image(), text) })).toBeUndefined();
});

test.each<[string, string, object]>([
  ['identifier is invalid', 'no-such-model', {}],
  ['inference profile', 'anthropic.claude-sonnet-4-6', {}],
  ['start with a user', NOVA, { messages: [assistant(text), user(text)] }],
  ['alternate', CLAUDE, { messages: [user(text), user(text)] }],
  ['role system', NOVA, { messages: [user(text), { role: 'system', content: [text] }] }],
  ['expected toolResult', NOVA, answers(text)],
  ['expected toolResult', NOVA, { messages: [user(text), assistant(use())] }],
  ['more toolResult', NOVA, answers(result(), result())],
  ['come first', NOVA, answers(text, result())],
  ['beside', CLAUDE, answers(result(), text, pdf())],
  ['beside', 'us.meta.llama4-maverick-17b-instruct-v1:0', {}],
  ['blank', NOVA, says({ text: '\n' })],
  ['is empty', NOVA, says()],
  ['system: text', NOVA, { system: [{ text: '' }] }],
  ['content is empty', NOVA, answers(result({ content: [] }))],
  ['status is error', CLAUDE, answers(result({ content: [{ text: '' }], status: 'error' }))],
  ['json result', NOVA, answers(result({ content: [{ json: [1] }] }))],
  ['inside a toolResult', NOVA, answers(result({ content: [pdf()] }))],
  ['toolConfig must', NOVA, { toolConfig: undefined }],
  ['at least one tool', NOVA, tools()],
  ['toolUse.name', NOVA, { messages: [user(text), assistant(use('a', 'look up')), user(result())] }],
  ['toolUseId', NOVA, { messages: [user(text), assistant(use('a b')), user(result({ toolUseId: 'a b' }))] }],
  ['description', NOVA, tools(spec({}, { description: '' }))],
  ['must be object', NOVA, tools(spec({ type: 'string' }))],
  ['top level', CLAUDE, tools(spec({ anyOf: [] }))],
  ['Nova inputSchema', NOVA, tools(spec({ additionalProperties: false }))],
  ['numeric bounds', CLAUDE, tools(spec({ properties: { n: { minimum: 0 } } }, { strict: true }))],
  ['at most 5', NOVA, says(text, ...[...'abcdef'].map((name) => pdf(name)))],
  ['over 4.5 MB', NOVA, says(text, pdf('scan', 'A'.repeat(6_400_000)))],
  ['8000 pixels', NOVA, says(image(widePng))],
  ['only letters', NOVA, says(text, pdf('scan.pdf'))],
  ['unique', NOVA, says(text, pdf(), pdf())],
  ['text block', NOVA, says(pdf())],
  ['support document', 'us.amazon.nova-micro-v1:0', says(text, pdf())],
  ['at most 4', CLAUDE, says(text, point, text, point, text, point, text, point)],
  ['toolConfig.tools', NOVA, tools(spec(), point)],
  ['must follow', CLAUDE, says(point, text)],
  ['maxTokens', NOVA, { inferenceConfig: { maxTokens: 0 } }],
  ['temperature', NOVA, { inferenceConfig: { temperature: 1.5 } }],
  ['force a tool', 'global.anthropic.claude-sonnet-5-5', { toolConfig: { tools: [spec()], toolChoice: { any: {} } } }],
  ['requestMetadata', NOVA, { requestMetadata: { file: 'a*b' } }],
  ['Malformed', NOVA, { messages: [{ role: 'user' }] }],
])('refuses: %s (%s)', (reason, modelId, change) => {
  expect(refusalOf(modelId, { ...sound, ...change })).toContain(reason);
});

test.skipIf(!existsSync(RECORDINGS))('agrees with real Bedrock, apart from extra keys in a Nova schema', () => {
  const lines = readFileSync(RECORDINGS, 'utf8').trim().split('\n');
  for (const { source, modelId, request, status } of lines.map((line) => JSON.parse(line))) {
    // Nova answers such a request but may ignore the tool, so Curfew strips the keys and the stand-in insists on it.
    for (const { toolSpec } of modelId.includes('amazon.nova') ? (request.toolConfig?.tools ?? []) : []) {
      const { type, properties, required } = toolSpec.inputSchema.json;
      toolSpec.inputSchema.json = { type, properties, required };
    }
    expect(refusalOf(modelId, request), source).toEqual(status === 200 ? undefined : expect.any(String));
  }
  expect(lines.length).toBeGreaterThan(100);
});
