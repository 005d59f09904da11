/** The ways in which Bedrock's models differ. A model that is not known here gets the choices that all accept. */
export interface ModelTraits {
  /** The shortest reply worth paying for. Thinking comes out of the same allowance. */
  minReplyTokens: number;
  /** It can be made to answer with a tool call. */
  forcesTools: boolean;
  /** It takes `status` on a tool result. */
  resultStatus: boolean;
  /** It takes no `$defs` in a tool's schema. */
  refusesDefinitions?: true;
  /** Where a cache point may stand among the messages. Absent for a model with no prompt cache. */
  cachePoint?: 'first-message' | 'last-message';
  /** The shortest prefix that it caches. */
  minCachedTokens: number;
}

export function traitsOf(model: string): ModelTraits {
  const plain = { minReplyTokens: 64, forcesTools: false, resultStatus: false, minCachedTokens: 1024 };
  if (model.includes('amazon.nova'))
    return { ...plain, forcesTools: true, resultStatus: true, refusesDefinitions: true, cachePoint: 'first-message' };
  if (!model.includes('anthropic.claude')) return plain;
  const claude = { ...plain, resultStatus: true };
  if (/claude-(haiku|sonnet|opus)-4/.test(model)) {
    const minCachedTokens = model.includes('haiku') ? 4096 : 1024;
    return { ...claude, forcesTools: true, cachePoint: 'last-message', minCachedTokens };
  }
  if (/claude-[a-z]+-[5-9]/.test(model)) {
    return { ...claude, minReplyTokens: 1024, cachePoint: 'last-message', minCachedTokens: 512 };
  }
  return claude;
}
