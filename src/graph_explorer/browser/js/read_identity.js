// What this browser tells a site about itself.
async () => {
  const hints = await navigator.userAgentData?.getHighEntropyValues([
    "architecture", "bitness", "formFactors", "fullVersionList", "model", "platformVersion", "uaFullVersion", "wow64",
  ]);
  const { uaFullVersion: fullVersion, ...otherHints } = hints ?? {};
  return {
    user_agent: navigator.userAgent,
    client_hints: hints ? { ...otherHints, fullVersion } : null,
    languages: [...navigator.languages],
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    screen: { width: screen.width, height: screen.height },
  };
}
