import { expect, it } from 'vitest';
import { checkExtraction, withFoundReference } from '../../src/reconcile/reading/check.js';

it.each([
  ['Your order: PO-1002', []],
  ['Your order: PO-1001, PO-1002', ['PO-1001']],
])('an order found on a second look at "%s" leaves %j unaccounted for', (text, others) => {
  const reading = checkExtraction({ documentType: 'invoice' }, text);
  const { doubts, foundReferences } = withFoundReference(reading, 'PO-1002', text);
  expect(foundReferences).toEqual(['PO-1002']);
  expect(doubts.slice(reading.doubts.length).map((doubt) => doubt.expected)).toEqual(others);
});
