export const profiles = {
  "Capture by hand": "Capturar a mano",
  "Log in": "Iniciar sesión",
  "I am done": "He terminado",
  "A name for this login, such as the site's": "Un nombre para esta sesión, como el del sitio",
  "Waiting for you to close the window. It may be behind this one.":
    "Esperando a que cierres la ventana. Puede estar detrás de esta.",
  "Open, then resume": "Abrir y reanudar",
  "Open here": "Abrir aquí",
  "In a window": "En una ventana",
  "A browser opens with the profile's logins. In it, Ctrl+Shift+S captures the page that you are looking at.":
    "Se abre un navegador con las sesiones del perfil. En él, Ctrl+Mayús+S captura la página que estés viendo.",
  "A browser opens, and you log in there as usual. The login is kept outside the project, and is as good as a password.":
    "Se abre un navegador, en el que inicias sesión como siempre. La sesión se guarda fuera del proyecto y vale tanto como una contraseña.",
  "It has a login for {site}": "Tiene una sesión en {site}",
  Back: "Atrás",
  Forward: "Adelante",
  Reload: "Recargar",
  "Capture this page": "Capturar esta página",
  "Tabs and pop-ups": "Pestañas y ventanas emergentes",
  "New tab": "Pestaña nueva",
  "Close {name}": "Cerrar {name}",
  "Unfold what you want to keep, then capture the page. Ctrl+Shift+S does that too.":
    "Despliega lo que quieras conservar y captura la página. También sirve Ctrl+Mayús+S.",
  "Log in as usual, then press “I am done”. Nothing that you type is recorded.":
    "Inicia sesión como siempre y pulsa «He terminado». No se registra nada de lo que escribas.",
  "The site's page. Ctrl+L moves to the address.": "La página del sitio. Ctrl+L lleva a la dirección.",
  "{site} asks": "{site} pregunta",
  "Leave this page? What you entered in it may be lost.":
    "¿Salir de esta página? Puede perderse lo que hayas escrito en ella.",
  "User name": "Usuario",
  "At most {n} MB can be sent from here.": "Desde aquí se pueden enviar {n} MB como máximo.",
  OK: "Aceptar",
  Options: "Opciones",
  "The connection to the browser was lost. The profile is as it was last saved.":
    "Se perdió la conexión con el navegador. El perfil queda como se guardó por última vez.",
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
  "Capture as {name}": "Capturar como {name}",
  "Capture without the login": "Capturar sin sesión",
  "{site} will see that you are logged in. To visit without the login {name}, empty the profile's field.":
    "{site} verá que has iniciado sesión. Para visitarlo sin la sesión {name}, vacía el campo del perfil.",
  "A page for members": "Una página para miembros",
  "Optional. The login is checked there. Give one if the site's address has a port.":
    "Opcional. La sesión se comprueba ahí. Indica una si la dirección del sitio lleva puerto.",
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
