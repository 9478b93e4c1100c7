"""Chromium's command line: the only way out is a context's own proxy."""

from graph_explorer.home.profile_state import BrowserIdentity

# What belongs to no context, such as Chromium's own calls home, is sent to a proxy whose name never resolves.
NO_ROUTE = "http://no-route.invalid:1"

_CONFINEMENT = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # the proxy looks names up, and nothing else does
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the headless shell's spelling
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-domain-reliability",
    "--no-pings",
)

# Only the last --disable-features counts, so this one repeats those that Playwright relies on.
_PLAYWRIGHTS = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    "LensOverlay,MediaRouter,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,OptimizationHints,NetworkTimeServiceQuerying,"
    "AimEnabled,PreconnectToSearch,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion"
)
# These would use the context's proxy. The first tells Google about every form on every page.
_CALLS_HOME = "AutofillServerCommunication,Translate"
# With the first, each document gets a new frame and compositor: a fifth of the cost of a page in a reused tab.
# With the others, each window of the full browser loads two hidden pages for the suggestions of its address bar.
_COSTLY = "RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Chromium recognises every undeclared encoding but UTF-8, for which it takes its default. Only the last
# --blink-settings counts, so this one repeats the mouse that Playwright gives to a browser without a window.
_BLINK = (
    "defaultTextEncodingName=UTF-8,"
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
)


def launch_flags(identity: BrowserIdentity | None, *, for_a_person: bool, shell: bool = False) -> list[str]:
    flags = [*_CONFINEMENT, f"--disable-features={_PLAYWRIGHTS},{_CALLS_HOME},{_COSTLY}", f"--blink-settings={_BLINK}"]
    if identity is not None:
        # Unlike a context's option, the flag reaches service workers.
        flags += [f"--user-agent={identity.user_agent}", f"--accept-lang={','.join(identity.languages)}"]
    if shell:
        # The shell names itself in its client hints. This blanks them wherever `present` does not reach.
        # The last such switch wins, so it repeats the feature that Playwright's screenshots rely on.
        flags.append("--enable-features=UACHOverrideBlank,CDPScreenshotNewSurface")
    if for_a_person:
        # Single sign-on pages turn away a browser that says it is automated, even with a person at the keys.
        flags.append("--disable-blink-features=AutomationControlled")
    return flags
