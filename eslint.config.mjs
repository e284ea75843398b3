const browser = `AbortController addEventListener atob Blob clearInterval crypto DecompressionStream devicePixelRatio document fetch
  FormData getComputedStyle history innerWidth location matchMedia Path2D requestAnimationFrame ResizeObserver Response scrollTo setInterval
  setTimeout TextDecoder TextEncoder URL URLSearchParams vegaEmbed`.split(/\s+/);
const errors = `eqeqeq no-const-assign no-dupe-keys no-eval no-implied-eval no-undef no-unreachable no-unused-vars
  no-var prefer-const`.split(/\s+/);
// A user's text must stay text.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

export default [
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
    rules: { ...Object.fromEntries(errors.map((rule) => [rule, "error"])), "no-restricted-properties": ["error", ...markup] },
  },
];
