import { STS } from '@aws-sdk/client-sts';
import { expect, onTestFinished, test } from 'vitest';
import { startSts } from '../../src/sandbox/sts.js';

const RoleArn = 'arn:aws:iam::123456789012:role/fetch';
const policyFor = (Resource: string) =>
  JSON.stringify({ Statement: [{ Effect: 'Allow', Action: 's3:GetObject', Resource }] });

async function setUp() {
  const sts = await startSts();
  onTestFinished(sts.close);
  const client = new STS({ endpoint: sts.url, maxAttempts: 1 });
  return { sts, assume: (more = {}) => client.assumeRole({ RoleArn, RoleSessionName: 'night', ...more }) };
}

test('each session has credentials of its own', async () => {
  const { sts, assume } = await setUp();
  const policy = policyFor('arn:aws:s3:::bucket/a+b &é');
  const [plain, narrowed] = [await assume(), await assume({ Policy: policy })];
  expect([...sts.sessions]).toEqual([
    [plain.Credentials!.AccessKeyId, { roleArn: RoleArn, sessionName: 'night' }],
    [narrowed.Credentials!.AccessKeyId, { roleArn: RoleArn, sessionName: 'night', policy }],
  ]);
  expect(plain.Credentials!.Expiration!.getTime()).toBeGreaterThan(Date.now());
});

test.each([
  ['ValidationError', { RoleSessionName: 'night-03:00' }],
  ['ValidationError', { RoleArn: 'fetch' }],
  ['ValidationError', { DurationSeconds: 899 }],
  ['ValidationError', { DurationSeconds: 3_601 }],
  ['ValidationError', { Policy: policyFor('x'.repeat(2_048)) }],
  ['ValidationError', { Policy: policyFor('請求書') }],
  ['MalformedPolicyDocumentException', { Policy: '{' }],
])('%s for bad request %#', async (name, change) => {
  const { sts, assume } = await setUp();
  await expect(assume(change)).rejects.toMatchObject({ name });
  expect(sts.sessions.size).toBe(0);
});

test('chosen sessions can be denied', async () => {
  const { sts, assume } = await setUp();
  sts.deny = ({ sessionName }) => sessionName === 'night';
  await expect(assume()).rejects.toMatchObject({ name: 'AccessDenied' });
  await assume({ RoleSessionName: 'day' });
  expect(sts.sessions.size).toBe(1);
});
