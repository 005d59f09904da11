import { type Service, startService } from './service.js';

export interface PortalDelivery {
  orderId: string;
  status: 'delivered' | 'partial' | 'shipped' | 'pending';
  lines?: { line: string; accepted: number | string }[];
}

/** `down` answers 500, `flap` does so to every second request, `throttle` answers 429, `garbage` a page of HTML. */
export type PortalMode = 'up' | 'down' | 'hang' | 'flap' | 'throttle' | 'garbage';

export interface PortalOptions {
  /** When set, a request without `Authorization: Bearer TOKEN` gets 401. */
  token?: string;
  mode?: PortalMode;
  /** These always get 500. */
  failingOrders?: Iterable<string>;
  /** The `Retry-After` of `throttle`. By default 1. */
  retryAfterSeconds?: number;
  logRequests?: boolean;
}

export interface PortalStandIn extends Service<{ orderId: string }> {
  mode: PortalMode;
  retryAfterSeconds: number;
  readonly failingOrders: Set<string>;
  /** By order id. A change shows in the next answer. */
  readonly deliveries: Map<string, PortalDelivery>;
}

/** Serves a supplier's delivery portal: `GET /deliveries/ORDER_ID`. */
export async function startPortal(deliveries: PortalDelivery[], options: PortalOptions = {}): Promise<PortalStandIn> {
  let flaps = 0;

  const service = await startService<{ orderId: string }>((request, _body, response) => {
    const orderId = decodeURIComponent(request.url?.match(/^\/deliveries\/([^/?]+)$/)?.[1] ?? '');
    const send = (status: number, body: object, headers = {}): void => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    };
    const fail = (): void => send(500, { error: 'internal error' });

    function apply(): void {
      const { mode } = portal;
      const delivery = portal.deliveries.get(orderId);
      if (mode === 'hang') return;
      if (mode === 'down' || (mode === 'flap' && flaps++ % 2 === 0) || portal.failingOrders.has(orderId)) fail();
      else if (mode === 'throttle') send(429, { error: 'slow down' }, { 'retry-after': portal.retryAfterSeconds });
      else if (mode === 'garbage') response.setHeader('content-type', 'text/html').end('<h1>Back soon</h1>');
      else if (options.token && request.headers.authorization !== `Bearer ${options.token}`)
        send(401, { error: 'no token' });
      else if (request.method !== 'GET') send(405, { error: 'method not allowed' });
      else send(delivery ? 200 : 404, delivery ?? { error: 'nothing on record' });
    }
    return { entries: [{ orderId }], apply, fail };
  }, options);

  const portal: PortalStandIn = Object.assign(service, {
    mode: options.mode ?? 'up',
    retryAfterSeconds: options.retryAfterSeconds ?? 1,
    failingOrders: new Set(options.failingOrders),
    deliveries: new Map(deliveries.map((delivery) => [delivery.orderId, delivery])),
  });
  return portal;
}
