import type { S3Client } from '@aws-sdk/client-s3';
import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';

export type S3Action = 'list' | 'read' | 'write';
export type TableAction = 'get' | 'query' | 'scan' | 'put' | 'update' | 'delete';

/** One thing that a tool may touch. */
export type Reach =
  /** `s3://BUCKET/PREFIX`. The prefix is a folder: `invoices` does not cover `invoices-hr/`. */
  | { s3: string; actions: S3Action[] }
  /** A DynamoDB table, by name. `get` covers batch reads. */
  | { table: string; actions: TableAction[] };

/** Who is calling AWS: one role stands for each. */
export interface Principal {
  agent: string;
  /** A tool's name, or `model`. */
  name: string;
  reach: Reach[];
  /** The one model that it may invoke. */
  model?: string;
}

export interface AwsCredentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

/** What one call may use. The clients refuse any request outside the declared reach, before it is sent. */
export interface Access {
  /** For the `credentials` option of any AWS client. It throws for a tool that declares no reach. */
  credentials: () => Promise<AwsCredentials>;
  readonly s3: S3Client;
  readonly dynamodb: DynamoDBDocumentClient;
}
