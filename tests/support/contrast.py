"""The contrast of the text on a page, as WCAG 2 defines it, from the colours that the browser has worked out."""

import json

LEAST = 4.5

# Each piece of text, with its colour and the layers under it from the inside out: a background and an opacity each.
_TEXTS = """() => {
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const known = {};
    const rgba = (colour) => (known[colour] ??= paint(colour));
    const paint = (colour) => {
        pen.clearRect(0, 0, 1, 1);
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 1, 1).data].map((value) => value / 255);
    };
    const layer = (style) => [rgba(style.backgroundColor), Number(style.opacity)];
    const layers = (node) => (node ? [layer(getComputedStyle(node)), ...layers(node.parentElement)] : []);
    const texts = [];
    for (const node of document.querySelectorAll("body, body *")) {
        if (!node.checkVisibility({ visibilityProperty: true })) continue;
        const note = (text, part) => {
            const style = getComputedStyle(node, part);
            if (!text.trim() || style.display === "none" || !parseFloat(style.fontSize)) return;
            const name = `${node.localName}#${node.id}.${node.classList}${part ?? ""} ${text.trim().slice(0, 30)}`;
            texts.push([name, rgba(style.color), [...(part ? [layer(style)] : []), ...layers(node)]]);
        };
        note([...node.childNodes].map((child) => (child instanceof Text ? child.data : "")).join(""));
        if (node.matches("select, textarea, input:not([type=radio], [type=checkbox])")) {
            if (node.value) note(node.value);
            else note(node.placeholder ?? "", "::placeholder");
        }
        for (const part of ["::before", "::after"]) {
            note(getComputedStyle(node, part).content.replace(/^(none|normal|"")$/, ""), part);
        }
    }
    return JSON.stringify(texts);
}"""
_THEME_SEEN = """(theme) => {
    const query = matchMedia(`(prefers-color-scheme: ${theme})`);
    window.themeSeen = query.matches || new Promise((resolve) => ((window.themeQuery = query).onchange = resolve));
}"""
_CLEAR = (0, 0, 0, 0)


def luminance(colour):
    red, green, blue = (value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in colour[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _premultiplied(colour):
    *channels, alpha = colour
    return [*(alpha * value for value in channels), alpha]


def _seen(colour, layers):
    """What reaches the eye when `colour` is laid on each background in turn, and fades with it."""
    pixel = _premultiplied(colour)
    for background, opacity in layers:
        pixel = [opacity * (top + (1 - pixel[3]) * under) for top, under in zip(pixel, _premultiplied(background))]
    return [value + 1 - pixel[3] for value in pixel[:3]]


def contrasts(page):
    """A name and a ratio for each visible text, placeholders and generated text included."""
    found = []
    for name, colour, layers in json.loads(page.evaluate(_TEXTS)):
        if colour[3]:
            dim, bright = sorted(luminance(_seen(paint, layers)) for paint in (colour, _CLEAR))
            found.append((name, (bright + 0.05) / (dim + 0.05)))
    return found


def assert_legible(page):
    """The page as it stands is legible in both themes."""
    for theme in "dark", "light":
        use_theme(page, theme)
        found = contrasts(page)
        assert found
        faint = {name: round(ratio, 2) for name, ratio in found if ratio < LEAST}
        assert not faint, f"in the {theme} theme: {faint}"


def use_theme(page, theme):
    """Return once the page's own scripts have heard of the change, and nothing is still fading in or out."""
    page.evaluate(_THEME_SEEN, theme)
    page.emulate_media(color_scheme=theme)
    page.evaluate("async () => { await themeSeen; document.getAnimations().forEach((motion) => motion.cancel()); }")
