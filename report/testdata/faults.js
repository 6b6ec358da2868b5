// Each function lists the faults of the page as it is laid out now.
const all = selector => [...document.querySelectorAll(selector)].filter(e => e.getClientRects().length > 0);
const textOf = e => e.textContent.trim().slice(0, 40);

function smallText() {
  const hasText = e => [...e.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const size = (e, part) => {
    const matrix = e.getScreenCTM?.() ?? {a: 1, b: 0};
    return parseFloat(getComputedStyle(e, part).fontSize) * Math.hypot(matrix.a, matrix.b);
  };
  return all("main *").filter(hasText).filter(e => Math.min(size(e), size(e, "::before")) < 11.99).map(e => `small: ${textOf(e)}`);
}

function cutText() {
  const width = document.documentElement.clientWidth;
  const lines = e => {
    const range = document.createRange();
    range.selectNodeContents(e);
    return [...range.getClientRects()];
  };
  const outside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1;
  const screen = {left: 0, right: width};
  return [
    ...document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [],
    ...all(".table").filter(e => e.scrollWidth > e.clientWidth + 1).map(e => `scrolls sideways: ${textOf(e)}`),
    ...all("td.number, dd .number").filter(e => lines(e).length > 1).map(e => `broken: ${textOf(e)}`),
    ...all("td, dd").filter(e => lines(e).some(box => outside(box, screen))).map(e => `off the screen: ${textOf(e)}`),
    ...all("svg text").filter(e => outside(e.getBoundingClientRect(), e.ownerSVGElement.getBoundingClientRect())).map(e => `clipped: ${textOf(e)}`),
  ];
}

function belowTheFirstScreen() {
  return all("header > *").filter(e => e.getBoundingClientRect().bottom > innerHeight).map(e => `too low: ${textOf(e)}`);
}

// The contrasts are those that WCAG asks of text and of graphics.
function faint() {
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(v => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paper = luminance(getComputedStyle(document.body).backgroundColor);
  const under = (least, property) => e => {
    const ink = luminance(getComputedStyle(e)[property]);
    return Math.max(ink / paper, paper / ink) < least;
  };
  return [
    ...all("h2, p, a, td, small, [data-standing]").filter(under(4.5, "color")).map(e => `faint: ${textOf(e)}`),
    ...all("svg text").filter(under(4.5, "fill")).map(e => `faint: ${textOf(e)}`),
    ...all("svg [stroke-dasharray]").filter(under(3, "stroke")).map(e => `a faint line in ${e.closest("figure").id}`),
  ];
}
