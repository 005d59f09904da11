import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addShare, NOTHING_BILLED } from '../../src/reconcile/match/balance.js';
import { decide, NO_MEMORY } from '../../src/reconcile/match/decide.js';
import { Exact } from '../../src/reconcile/match/money.js';
import { accepted, billing, evidence, line, order, orderLine } from './base.js';

const options = { seed: 1042, numRuns: 150 };
const goods = fc
  .array(fc.record({ quantity: fc.integer({ min: 1, max: 5_000 }), mills: fc.integer({ min: 100, max: 9_999_999 }) }), {
    minLength: 1,
    maxLength: 12,
  })
  .map((all) =>
    all.map(({ quantity, mills }, index) => ({
      description: `Part ${index}`,
      quantity: String(quantity),
      unitPrice: new Exact(mills).div(1_000).toFixed(),
    })),
  );
type Goods = typeof goods extends fc.Arbitrary<infer T> ? T : never;
const ordering = (all: Goods) => [order({ lines: all.map((it, n) => orderLine({ ...it, line: String(n + 1) })) })];

it('matches an invoice for just what was ordered, in any order of lines', () => {
  fc.assert(
    fc.property(goods, (all) => {
      expect(decide(evidence({ lines: all.toReversed().map(line) }, ordering(all))).findings).toEqual([]);
    }),
    options,
  );
});

it('never matches once one line is dearer, however cheap the others are', () => {
  fc.assert(
    fc.property(goods, fc.nat(), (all, pick) => {
      const lines = all.map((it, n) => {
        const price = new Exact(it.unitPrice);
        return line({ ...it, unitPrice: (n === pick % all.length ? price.plus(0.07) : price.div(2)).toFixed() });
      });
      expect(decide(evidence({ lines }, ordering(all))).codes).toEqual(['PRICE_MISMATCH']);
    }),
    options,
  );
});

it('matches part invoices for just as long as they fit what was ordered and accepted', () => {
  const parts = fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 12 });
  fc.assert(
    fc.property(parts, fc.nat(120), fc.constantFrom('10.00', '0.335', '19.999'), (quantities, arrived, unitPrice) => {
      const orders = [order({ lines: [orderLine({ unitPrice })] })];
      let [balance, billed] = [NOTHING_BILLED, 0];
      for (const quantity of quantities) {
        const given = evidence(billing(quantity, unitPrice), orders, [accepted(arrived)]);
        const verdict = decide(given, { ...NO_MEMORY, billed: () => balance });
        expect(verdict.status === 'matched').toBe(billed + quantity <= Math.min(100, arrived));
        if (verdict.status !== 'matched') continue;
        balance = addShare(balance, verdict.shares[0]!.adds);
        billed += quantity;
      }
    }),
    options,
  );
});

it('never pays more above the order than the cap and rounding, over any run of invoices', () => {
  const parts = fc.array(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: -20, max: 25 })));
  fc.assert(
    fc.property(parts, (invoices) => {
      let [balance, aboveCents] = [NOTHING_BILLED, 0];
      for (const [quantity, cents] of invoices) {
        const given = evidence(billing(quantity, ((1_000 + cents) / 100).toFixed(2)));
        const policy = { priceTolerance: { percent: 2, cap: 5 } };
        const verdict = decide(given, { ...NO_MEMORY, billed: () => balance }, policy);
        if (verdict.status !== 'matched') continue;
        balance = addShare(balance, verdict.shares[0]!.adds);
        if (quantity * cents > 5) aboveCents += quantity * cents;
      }
      expect(aboveCents).toBeLessThanOrEqual(500);
    }),
    options,
  );
});

it('lets the rounding of a hundred part invoices use up nothing', () => {
  const given = evidence(billing(1, '0.335'), [order({ lines: [orderLine({ unitPrice: '0.335' })] })]);
  let balance = NOTHING_BILLED;
  for (let count = 0; count < 100; count++) {
    const verdict = decide(given, { ...NO_MEMORY, billed: () => balance });
    expect(verdict.codes).toEqual([]);
    balance = addShare(balance, verdict.shares[0]!.adds);
  }
  expect(balance.invoices).toHaveLength(5);
});
