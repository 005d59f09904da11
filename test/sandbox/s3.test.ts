import { Readable } from 'node:stream';
import { paginateListObjectsV2, S3 } from '@aws-sdk/client-s3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startS3 } from '../../src/sandbox/s3.js';

const Bucket = 'bucket';

async function setUp() {
  const s3 = await startS3();
  onTestFinished(s3.close);
  s3.createBucket(Bucket);
  const client = new S3({ endpoint: s3.url, maxAttempts: 1 });
  const read = async (Key: string, IfMatch?: string) =>
    (await client.getObject({ Bucket, Key, IfMatch })).Body!.transformToString();
  return { s3, client, read };
}

test('awkward keys are stored, read and listed unchanged, in byte order', async () => {
  const { client, read } = await setUp();
  const keys = ['/lead', 'a b+c%20', 'a/../b', 'a//b', 'b', 'x<&>?*$#\r', '\uff21', '😀'];
  for (const Key of keys.toReversed()) await client.putObject({ Bucket, Key, Body: Key });
  expect(await Promise.all(keys.map((key) => read(key)))).toEqual(keys);
  expect((await client.listObjectsV2({ Bucket })).Contents!.map(({ Key }) => Key)).toEqual(keys);
  const encoded = await client.listObjectsV2({ Bucket, Prefix: 'a b+', EncodingType: 'url' });
  expect(encoded.Contents!.map(({ Key }) => Key)).toEqual(['a+b%2Bc%2520']);
});

test('a streamed put is stored without its framing', async () => {
  const { client, read } = await setUp();
  const Body = Readable.from([Buffer.from('one\r\n'), Buffer.from('two')]);
  await client.putObject({ Bucket, Key: 'k', Body, ContentLength: 8 });
  expect(await read('k')).toBe('one\r\ntwo');
});

test('If-Match holds a read to one version, and what is missing is named', async () => {
  const { s3, client, read } = await setUp();
  const ETag = s3.put(Bucket, 'k', 'first');
  expect(await client.headObject({ Bucket, Key: 'k' })).toMatchObject({ ETag, ContentLength: 5 });
  expect(await read('k', ETag)).toBe('first');
  s3.put(Bucket, 'k', 'second');
  await expect(read('k', ETag)).rejects.toMatchObject({ name: 'PreconditionFailed' });
  s3.delete(Bucket, 'k');
  await expect(read('k')).rejects.toMatchObject({ name: 'NoSuchKey' });
  await client.headBucket({ Bucket });
  await expect(client.headBucket({ Bucket: 'other' })).rejects.toMatchObject({ name: 'NotFound' });
  await expect(client.listObjectsV2({ Bucket: 'other' })).rejects.toMatchObject({ name: 'NoSuchBucket' });
  await expect(client.listObjectsV2({ Bucket, Delimiter: '/' })).rejects.toMatchObject({ name: 'NotImplemented' });
});

test('33,000 keys are listed once each, a thousand to a page', async () => {
  const { s3, client } = await setUp();
  const keys = Array.from({ length: 33_000 }, (_, index) => `in/${100_000 + index}`);
  for (const key of ['a', 'in-hr/x', ...keys, 'z']) s3.put(Bucket, key, '');
  const listed = [];
  for await (const page of paginateListObjectsV2({ client }, { Bucket, Prefix: 'in/' })) {
    listed.push(...page.Contents!.map(({ Key }) => Key));
  }
  expect(listed).toEqual(keys);
  expect(s3.requests).toBe(33);
  const page = await client.listObjectsV2({ Bucket, Prefix: 'in/', StartAfter: keys[4], MaxKeys: 2 });
  expect(page).toMatchObject({ IsTruncated: true, Contents: [{ Key: keys[5] }, { Key: keys[6] }] });
});

test('each request is logged with its caller, IAM action and resource', async () => {
  const { s3, client } = await setUp();
  await client.putObject({ Bucket, Key: 'in/a', Body: 'a' });
  await client.headObject({ Bucket, Key: 'in/a' });
  await client.listObjectsV2({ Bucket, Prefix: 'in/' });
  expect(s3.log).toEqual([
    { accessKeyId: 'dummy', action: 's3:PutObject', resource: { bucket: Bucket, key: 'in/a' } },
    { accessKeyId: 'dummy', action: 's3:GetObject', resource: { bucket: Bucket, key: 'in/a' } },
    { accessKeyId: 'dummy', action: 's3:ListBucket', resource: { bucket: Bucket, prefix: 'in/' } },
  ]);
});

test('of a failed, a lost and a hung write, only the lost one is applied', async () => {
  const { s3, client } = await setUp();
  s3.fault = ({ resource }) => resource.key as any;
  const put = (Key: string) => client.putObject({ Bucket, Key, Body: 'a' });
  await expect(put('fail')).rejects.toMatchObject({ $metadata: { httpStatusCode: 500 } });
  await expect(put('lose-reply')).rejects.toMatchObject({ code: 'ECONNRESET' });
  const hung = put('hang').catch((error) => error);
  await vi.waitUntil(() => s3.log.length === 3, 30_000);
  expect((await client.listObjectsV2({ Bucket })).Contents).toMatchObject([{ Key: 'lose-reply' }]);
  await s3.close();
  expect(await hung).toMatchObject({ code: 'ECONNRESET' });
});
