export const profiles = {
  "Capture by hand": "Capturar a mano",
  "Log in": "Iniciar sesión",
  "Open the window, then resume": "Abrir la ventana y reanudar",
  "Open the window": "Abrir la ventana",
  "I am done": "He terminado",
  "A browser window opens. Press Ctrl+Shift+S in it to capture the page that you are looking at.":
    "Se abre una ventana del navegador. Pulsa en ella Ctrl+Mayús+S para capturar la página que estés viendo.",
  "A browser window opens. Log in there as usual, then close it. The login is kept on this machine, outside the project, and is as good as a password.":
    "Se abre una ventana del navegador. Inicia sesión como siempre y ciérrala. La sesión se guarda en este equipo, fuera del proyecto, y vale tanto como una contraseña.",
  "A name for this login, such as the site's": "Un nombre para esta sesión, como el del sitio",
  "Waiting for you to close the window. It may be behind this one.":
    "Esperando a que cierres la ventana. Puede estar detrás de esta.",
  Profiles: "Perfiles",
  "No logins yet": "Aún no hay sesiones",
  "Log in to a site once, and enrichers can read it as you.":
    "Inicia sesión una vez en un sitio y los enriquecedores lo leerán como tú.",
  "Import cookies": "Importar cookies",
  "Log in to a site": "Iniciar sesión en un sitio",
  "in use": "en uso",
  Browse: "Navegar",
  "Check on the site": "Comprobar en el sitio",
  Limits: "Límites",
  "Save and close": "Guardar y cerrar",
  "Delete {name}": "Eliminar {name}",
  "{n} cookie": "{n} cookie",
  "{n} cookies": "{n} cookies",
  "Limits of {name}": "Límites de {name}",
  "They protect the account, and hold for every run. Leave one empty to remove it.":
    "Protegen la cuenta y valen para toda ejecución. Deja uno vacío para quitarlo.",
  "A cookies.txt, a browser extension's JSON, or a Playwright storage state.":
    "Un cookies.txt, el JSON de una extensión o un storage state de Playwright.",
  "Choose a file": "Elegir un archivo",
  "Its logins and limits are deleted for good. The sites are not told, so their sessions stay open.":
    "Sus sesiones y límites se borran para siempre. No se avisa a los sitios, así que allí las sesiones siguen abiertas.",
  valid: "válido",
  expired: "caducado",
  unknown: "desconocido",
  empty: "vacío",
  "Only these sites": "Solo estos sitios",
  "Seconds between pages": "Segundos entre páginas",
  "Pages a day": "Páginas al día",
  Proxy: "Proxy",
  "For example: {example}": "Por ejemplo: {example}",
  "not set": "sin definir",
  "Selector that proves the login": "Selector que prueba la sesión",

};
