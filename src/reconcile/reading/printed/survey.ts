import type { Found } from '../page/layout.js';
import type { Page } from '../page/page.js';
import { Print } from '../page/print.js';
import { homeOf } from './countries.js';
import { type Currencies, currenciesIn } from './currency.js';
import { type Dates, datesOf } from './dates.js';
import { type Heading, headingOf } from './heading.js';
import { type Body, bodyOf } from './items.js';
import { ordersIn } from './orders.js';
import { type Parties, partiesOf } from './parties.js';

/** What one printed document shows for each role. Code picks its reading from this, and every reading is checked by it. */
export interface Survey extends Body {
  print: Print;
  heading: Heading;
  orders: Found[];
  currencies: Currencies;
  dates: Dates;
  parties: Parties;
}

export function surveyOf(pages: Page[], buyerName?: string): Survey {
  const print = new Print(pages);
  const body = bodyOf(print);
  const orders = ordersIn(print, body);
  const heading = headingOf(print, body, orders);
  const parties = partiesOf(print, body, buyerName);
  const supplierAddress = parties.isClear ? (parties.all[0]?.name.block.slice(0, 6) ?? []) : [];
  const currencies = currenciesIn(print, body, {
    supplier: supplierAddress,
    buyer: parties.buyer?.name.block.slice(0, 6) ?? [],
  });
  const dates = datesOf(print, body, heading, { currency: currencies.settled, home: homeOf(supplierAddress) });
  return { ...body, print, heading, orders, currencies, dates, parties };
}
