import type { ServerResponse } from 'node:http';

/** An element that holds text. An absent value gives no element. */
export function leaf(tag: string, value: string | number | boolean | undefined): string {
  if (value === undefined) return '';
  const text = String(value).replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  return node(tag, text);
}

/** An element that holds elements. `tag` may carry attributes. */
export function node(tag: string, ...children: string[]): string {
  return `<${tag}>${children.join('')}</${tag.split(' ')[0]}>`;
}

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

export function sendXml(response: ServerResponse, status: number, root: string): void {
  response.writeHead(status, { 'content-type': 'application/xml' }).end(XML_DECLARATION + root);
}
