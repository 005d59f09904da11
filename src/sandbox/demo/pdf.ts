/** Positions are in points from the top left of an A4 page. Text must be Latin-1. */
export interface Text {
  text: string;
  x: number;
  y: number;
  size?: number;
  bold?: boolean;
  /** `x` is then where the text ends. Exact for figures, close for words. */
  alignRight?: boolean;
}

export interface Rule {
  ruleAtY: number;
}

export type Page = (Text | Rule)[];

const WIDTH = 595;
const HEIGHT = 842;
export const LEFT = 50;
export const RIGHT = WIDTH - LEFT;

function draw(mark: Text | Rule): string {
  if ('ruleAtY' in mark) return `0.5 w ${LEFT} ${HEIGHT - mark.ruleAtY} m ${RIGHT} ${HEIGHT - mark.ruleAtY} l S`;
  const { text, y, size = 10 } = mark;
  const narrow = text.replace(/[^ ,.:fijlrtI]/g, '').length;
  const x = mark.alignRight ? mark.x - (text.length - narrow / 2) * 0.556 * size : mark.x;
  return `BT /F${mark.bold ? 2 : 1} ${size} Tf ${x.toFixed(1)} ${HEIGHT - y} Td (${text.replace(/[\\()]/g, '\\$&')}) Tj ET`;
}

export function writePdf(pages: Page[]): Buffer {
  const font = (name: string): string =>
    `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
  const pageId = (index: number): number => 5 + 2 * index;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${pageId(index)} 0 R`).join(' ')}] >>`,
    font('Helvetica'),
    font('Helvetica-Bold'),
    ...pages.flatMap((page, index) => {
      const stream = page.map(draw).join('\n');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${WIDTH} ${HEIGHT}] /Contents ${pageId(index) + 1} 0 R` +
          ' /Resources << /Font << /F1 3 0 R /F2 4 0 R >> >> >>',
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];

  let body = '%PDF-1.4\n';
  let xref = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    xref += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + xref + trailer, 'latin1');
}
