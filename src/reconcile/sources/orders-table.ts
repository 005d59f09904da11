import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { sdk } from '../../iam/clients.js';
import { type Item, namePk, orderPk, ordersIn, parsed, Summary } from './order-items.js';
import type { OrderStore } from './order-store.js';

export function tableStore(table: string, dynamodb: () => DynamoDBDocumentClient): OrderStore {
  const { QueryCommand } = sdk('lib-dynamodb');
  return {
    async withKey(key, signal) {
      const items: Item[] = [];
      let start: Record<string, unknown> | undefined;
      do {
        const query = new QueryCommand({
          TableName: table,
          KeyConditionExpression: 'pk = :pk',
          ExpressionAttributeValues: { ':pk': orderPk(key) },
          ConsistentRead: true,
          ExclusiveStartKey: start,
        });
        const page = await dynamodb().send(query, { abortSignal: signal });
        items.push(...((page.Items ?? []) as Item[]));
        start = page.LastEvaluatedKey;
      } while (start);
      return ordersIn(items);
    },
    async named(prefix, limit, signal) {
      const query = new QueryCommand({
        TableName: table,
        KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
        ExpressionAttributeValues: { ':pk': namePk(prefix), ':prefix': prefix },
        ConsistentRead: true,
        Limit: limit,
      });
      const page = await dynamodb().send(query, { abortSignal: signal });
      return (page.Items ?? []).map((item) => parsed(Summary, item, item.sk));
    },
  };
}
