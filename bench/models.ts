/** How the stand-in plays the model. Each responder sees only the request. */
import { extractDemoInvoice } from '../src/sandbox/demo/clerk.js';
import type { Responder } from '../src/sandbox/model/reply.js';
import { allText, lastToolResults, textOf, toolsCalled, turnOf } from '../src/sandbox/model/responders.js';
import type { Task } from './jobs.js';

export const STYLES = ['one call a turn', 'parallel calls'] as const;
export type Style = (typeof STYLES)[number];

export const looper: Responder = (request) => {
  const { calls, chars, says, tool = 'work', input }: Task = JSON.parse(textOf(request.messages[0]?.content ?? []));
  const piece = turnOf(request);
  if (piece > calls) return { text: 'Done.' };
  return { text: says ? 'Well, '.repeat(says / 6) : undefined, calls: [{ tool, input: input ?? { piece, chars } }] };
};

/**
 * The usual invoice agent: fetch, order, delivery, record, answer. Only the order and the delivery can be asked for
 * together, as the rest need an earlier result. While the portal fails, it asks again.
 */
export function usualClerk(style: Style): Responder {
  return (request) => {
    const file = textOf(request.messages[0]?.content ?? []);
    const called = toolsCalled(request);
    if (called.length === 0) return { calls: [{ tool: 'fetch_invoice', input: { file } }] };
    if (called.includes('write_record')) return { text: 'The invoice is recorded as matched.' };

    const invoice = extractDemoInvoice(allText(request));
    if (!invoice) throw new Error(`The conversation holds no invoice: ${lastToolResults(request)[0]?.text}`);
    const input = { orderId: invoice.orderReferences?.[0] };
    const [order, delivery] = [
      { tool: 'get_order', input },
      { tool: 'confirm_delivery', input },
    ] as const;
    if (!called.includes(order.tool)) return { calls: style === 'parallel calls' ? [order, delivery] : [order] };
    const isConfirmed = lastToolResults(request).some(({ text }) => text.includes('delivered'));
    return { calls: [isConfirmed ? { tool: 'write_record', input: { file, status: 'matched', invoice } } : delivery] };
  };
}
