import { expect, it } from 'vitest';
import { runChaos } from '../chaos/chaos.js';

it('keeps its promises through a night of failing calls and a worker killed during a payment', async () => {
  const blows = ['worker killed during a payment', 'breaker terminated'] as const;
  const report = await runChaos({ seed: 3, faults: 1, maxNights: 1, invoices: 4, payments: 3, blows });

  expect(report.violations).toEqual([]);
  expect(report).toMatchObject({ invoices: 5 });
  expect(report.payments).toBeGreaterThan(0);
  expect(report.total).toBeGreaterThan(4);
}, 1_800_000);
