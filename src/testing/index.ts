export type { ConverseBody } from '../sandbox/model/converse.js';
export type { Reply, Responder } from '../sandbox/model/reply.js';
export { allText, lastToolResults, script, toolsCalled, turnOf } from '../sandbox/model/responders.js';
export type { ModelStandIn } from '../sandbox/model/server.js';
export { replayHistory } from './replay-history.js';
export { startTestbed, type Testbed, type TestbedOptions } from './testbed.js';
