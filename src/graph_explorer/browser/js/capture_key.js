// Runs in an isolated world, before any script of the page: the page can neither see it nor call what it calls,
// and no script can make a key event trusted.
(() => {
  const listen = (event) => {
    const isS = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "s" : event.code === "KeyS";
    if (!event.isTrusted || !isS || !event.shiftKey || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) report("");
  };
  const arm = () => window.addEventListener("keydown", listen, true);
  arm();
  new MutationObserver(arm).observe(document, { childList: true }); // document.open() drops every listener
})();
