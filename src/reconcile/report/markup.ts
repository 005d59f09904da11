import { visible } from './format.js';

/** Text that is already HTML. Anything else that goes into `html` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | number | false | null | undefined | Content[];

export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.reduce((text, next, at) => text + render(values[at - 1]) + next));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === null || content === undefined) return '';
  return visible(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
